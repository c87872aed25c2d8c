import type { LinkTab } from "@/components/ui/tabs";

/** The pages under /settings, in the order of their tabs. The command palette lists them too. */
export const SETTINGS_TABS: LinkTab[] = [{ href: "/settings/notifications", label: "Notifications" }];
