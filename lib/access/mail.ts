/** Mail belongs to a later layer, so whoever calls a use case passes this in. It is absent without a mail server. */
export type SendMail = (mail: { to: string; subject: string; text: string }) => Promise<unknown>;
