/** A file's text. The bundler and the test runner both understand the suffix. */
declare module '*?raw' {
  const text: string;
  export default text;
}
