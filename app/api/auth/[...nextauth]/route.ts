import { NextRequest } from "next/server";
import { handlers } from "@/app/_server/auth";
import { failureOf } from "@/app/_server/failure";
import { readBody } from "@/app/api/v1/_rest/body";
import { API_LIMITS } from "@/lib/base/limits/access";

export const { GET } = handlers;

/** next-auth would read a body of any size. */
export async function POST(request: NextRequest): Promise<Response> {
  try {
    const { url, method, headers } = request;
    const body = new Uint8Array(await readBody(request, API_LIMITS.publicBodyBytes));
    return await handlers.POST(new NextRequest(url, { method, headers, body }));
  } catch (cause) {
    const { status, ...error } = failureOf(cause);
    return Response.json({ error }, { status });
  }
}
