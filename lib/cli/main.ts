import { isAppError } from "@/lib/base/errors";
import { followParent } from "./follow-parent";
import { program } from "./program";

followParent();

try {
  await program.parseAsync();
} catch (error) {
  console.error(isAppError(error) ? `reins: ${error.message}` : error);
  process.exit(1);
}
