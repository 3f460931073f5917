// The page's only way out. The static site has `worker.js` here.

export * from "./http.js";
