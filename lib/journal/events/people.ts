/** Who did something: a member, or a token that the member made. */
export interface Author {
  memberId: string;
  email: string;
  token?: { id: string; kind: "service" | "gateway" };
}
