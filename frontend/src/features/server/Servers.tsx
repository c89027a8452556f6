/** UNBUILT */
export function Servers() {
  return null;
}
