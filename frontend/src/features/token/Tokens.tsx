/** UNBUILT */
export function Tokens() {
  return null;
}
