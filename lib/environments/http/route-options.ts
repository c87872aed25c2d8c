import { z } from "zod";
import { FIELD_LIMITS } from "@/lib/base/limits/fields";

const placementSchema = z.strictObject({
  in: z.enum(["query", "header", "body"]).describe("With body, the argument is the whole body."),
  name: z.string().min(1).max(FIELD_LIMITS.wireNameChars).optional().describe("Its name on the wire, if that differs."),
  separator: z.string().length(1).optional().describe("Joins a list into one value, which otherwise repeats its name."),
});
export type Placement = z.output<typeof placementSchema>;

/** How a request departs from the usual mapping of arguments. Manifests and runners' permits both carry these. */
export const httpRouteOptions = {
  placements: z
    .record(z.string(), placementSchema)
    .optional()
    .describe("Where arguments go, by name, when the method does not say."),
  contentType: z
    .string()
    .regex(/^[\w.+-]+\/[\x20-\x7e]{1,200}$/, "Write a media type, as in application/merge-patch+json.")
    .optional()
    .describe("The body's media type. Unless it is JSON, a text argument that is the whole body is sent as it is."),
  repeatLists: z.boolean().optional().describe("Writes a list in a form as a=1&a=2, instead of a[0]=1&a[1]=2."),
};
export type HttpRouteOptions = z.output<z.ZodObject<typeof httpRouteOptions>>;
