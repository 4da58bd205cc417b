// A shadow root can't declare fonts, so they are added to the document.

/** @param {Record<string, string>} urls */
export function addFonts(urls) {
  document.fonts.add(new FontFace("Inter", `url("${urls.inter}")`, { weight: "100 900", display: "swap" }));
  document.fonts.add(new FontFace("STIX Two Math", `url("${urls["stix-two-math"]}")`, { display: "swap" }));
}
