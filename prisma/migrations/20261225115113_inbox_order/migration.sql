-- CreateIndex
CREATE INDEX "Approval_workspaceId_status_expiresAt_id_idx" ON "Approval"("workspaceId", "status", "expiresAt", "id");
