/** Reads a REST route as the signed-in person. */
export async function getJson<Answer>(path: string): Promise<Answer> {
  const response = await fetch(`/api/v1${path}`);
  if (response.ok) return (await response.json()) as Answer;
  const body = (await response.json().catch(() => undefined)) as { error?: { message?: string } } | undefined;
  throw new Error(body?.error?.message ?? `The server answered ${response.status}.`);
}
