// The bundler puts these files into the page.
declare module "*.wasm" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
declare module "*.akb" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
