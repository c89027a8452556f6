/** UNBUILT */
export function Slack() {
  return null;
}
