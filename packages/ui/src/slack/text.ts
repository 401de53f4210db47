// Text for Slack. Blocks carry it as `plain_text`, which Slack never reads as a mention, a link or markup.
import type { types } from '@slack/bolt';
import { shorten } from '#display';

export const SECTION_LENGTH = 3_000;

/** Slack refuses an empty text. */
export const plain = (text: string, longest: number): types.PlainTextElement => ({
  type: 'plain_text',
  text: shorten(text.trim() || '-', longest),
  emoji: false,
});

export const section = (text: string): types.SectionBlock => ({
  type: 'section',
  text: plain(text, SECTION_LENGTH),
});

/** All of a text, in as many sections as it needs. */
export const sections = (text: string): types.SectionBlock[] =>
  (text.match(/.{1,1499}\n|.{1,1500}/gsu) ?? []).filter((piece) => piece.trim()).map(section);

/** A message. Its `text` is what a notification shows, and is the one place where Slack would parse. */
export function message(summary: string, blocks: types.AnyBlock[]) {
  const text = shorten(summary, 200).replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  return {
    text,
    blocks,
    mrkdwn: false,
    parse: 'none',
    link_names: false,
    unfurl_links: false,
    unfurl_media: false,
  } as const;
}

export type Message = ReturnType<typeof message>;

/** What a person typed, without the mention of the bot and Slack's own encoding of links and brackets. */
export function promptOf(text: string, botUserId: string | undefined): string {
  return text
    .replaceAll(`<@${botUserId}>`, '')
    .replace(/<((?:https?|mailto|tel):[^|>]*)(?:\|([^>]*))?>/g, (_, url: string, label?: string) =>
      label && url.endsWith(label) ? label : url,
    )
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>')
    .replaceAll('&amp;', '&')
    .trim();
}
