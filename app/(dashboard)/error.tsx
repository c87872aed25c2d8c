"use client";

export { LoadFailure as default } from "@/components/shell/load-failure";
