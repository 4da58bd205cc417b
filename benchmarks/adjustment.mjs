// Times DAGitty's engine, whose file is the argument, on the diagrams that arrive as JSON on standard input.
import { readFileSync } from "node:fs";
import { runInThisContext } from "node:vm";

runInThisContext(readFileSync(process.argv[2], "utf8"));
const { GraphAnalyzer, GraphParser } = globalThis.DAGitty;
const { diagrams, limit, rounds } = JSON.parse(readFileSync(0, "utf8"));

const results = diagrams.map((code) => {
  let seconds = Infinity;
  let sets = [];
  for (let round = 0; round < rounds; round++) {
    const graph = GraphParser.parseGuess(code);
    const started = process.cpuUsage();
    sets = GraphAnalyzer.listMsasTotalEffect(graph, [], [], limit);
    const { user, system } = process.cpuUsage(started);
    seconds = Math.min(seconds, (user + system) / 1e6);
  }
  return { seconds, sets: sets.map((set) => set.map((vertex) => vertex.id)) };
});
console.log(JSON.stringify(results));
