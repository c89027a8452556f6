/** UNBUILT */
export function MacrosPage(_: { id?: string }) {
  return null;
}
