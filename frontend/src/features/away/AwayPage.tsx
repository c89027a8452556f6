/** UNBUILT */
export function AwayPage() {
  return null;
}
