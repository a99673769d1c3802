// The modules that vite.config.ts makes.

declare module "virtual:examples" {
  const examples: import("./types").Example[];
  export default examples;
}

declare module "virtual:reference" {
  const reference: import("./types").Reference;
  export default reference;
}
