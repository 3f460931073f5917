// `bindings/web/build` puts a checksum of the site here.
export const VERSION = "";
