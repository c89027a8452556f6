/** UNBUILT */
export function RecentJobs(_: { projectId: string }) {
  return null;
}
