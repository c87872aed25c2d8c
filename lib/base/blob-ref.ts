/** Names bytes that are stored beside a run's journal: an attachment, an image or a changed file. */
export interface BlobRef {
  sha256: string;
  mediaType: string;
  bytes: number;
  name?: string;
}
