"""All that lies between the page and the views. It keeps no work: a browser hands its own over on connecting."""
