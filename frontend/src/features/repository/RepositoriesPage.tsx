/** UNBUILT */
export function RepositoriesPage(_: { id?: string }) {
  return null;
}
