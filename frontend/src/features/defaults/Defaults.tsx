/** UNBUILT */
export function Defaults() {
  return null;
}
