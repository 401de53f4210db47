const CSS = `
:host { display: block; }
:host([hidden]) { display: none; }
:host([theme='light']) .cf { color-scheme: light; }
:host([theme='dark']) .cf { color-scheme: dark; }
.cf {
  color-scheme: light dark;
  --_text: var(--capability-text, light-dark(#1b1f27, #e7eaf0));
  --_muted: var(--capability-muted, light-dark(#586174, #a0a9ba));
  --_back: var(--capability-background, light-dark(#fff, #191d25));
  --_line: var(--capability-border, light-dark(#8a93a5, #667085));
  --_accent: var(--capability-accent, light-dark(#3451d1, #97abff));
  --_danger: var(--capability-danger, light-dark(#b42318, #ff9b91));
  --_radius: var(--capability-radius, 8px);
  --_tint: color-mix(in srgb, var(--_text) 5%, var(--_back));
  display: grid; gap: 14px; grid-template-columns: minmax(0, 1fr);
  color: var(--_text);
  font: var(--capability-font, 14px / 1.45 system-ui, sans-serif);
  overflow-wrap: anywhere;
}
.cf, .cf * { box-sizing: border-box; }
.cf :is(p, pre, fieldset) { margin: 0; }
.cf.card { padding: 16px; background: var(--_back); border: 1px solid color-mix(in srgb, var(--_line) 45%, var(--_back)); border-radius: calc(var(--_radius) * 1.5); }
.cf .asker, .cf .note { color: var(--_muted); font-size: .92em; }
.cf .asker b { color: var(--_text); font-family: ui-monospace, monospace; unicode-bidi: isolate; }
.cf .terms { font-size: .92em; }
.cf .message, .cf .note, .cf .terms { white-space: pre-wrap; }
.cf .message { font-size: 1.08em; font-weight: 500; }
.cf .field { display: grid; gap: 4px; min-width: 0; padding: 0; border: 0; }
.cf :is(label, legend) { padding: 0; font-weight: 500; }
.cf legend { margin-bottom: 4px; }
.cf .needed { color: var(--_muted); font-size: .85em; font-weight: 400; }
.cf .choice { display: flex; gap: 8px; align-items: center; min-height: 24px; }
.cf fieldset .choice { font-weight: 400; }
.cf [type='checkbox'] { flex: none; width: 17px; height: 17px; margin: 0; accent-color: var(--_accent); }
.cf :is(input:not([type='checkbox']), select, textarea) {
  width: 100%; min-height: 36px; padding: 6px 10px; font: inherit; color: inherit;
  background: var(--_back); border: 1px solid var(--_line); border-radius: var(--_radius);
}
.cf textarea { resize: vertical; }
.cf textarea[rows='1'] { field-sizing: content; max-height: 12em; resize: none; }
.cf [aria-invalid='true'] { border-color: var(--_danger) !important; }
.cf .problem { color: var(--_danger); font-size: .92em; }
.cf .notice { color: var(--_text); }
.cf :is(.problem, .notice):empty { display: none; }
.cf pre { padding: 10px; white-space: pre-wrap; font: .92em / 1.5 ui-monospace, monospace; background: var(--_tint); border-radius: var(--_radius); }
.cf pre.long { max-height: 20em; overflow: auto; }
.cf summary { padding: 4px 0; color: var(--_accent); font-weight: 500; cursor: pointer; }
.cf .actions, .cf .parts { display: flex; flex-wrap: wrap; gap: 8px; }
.cf .parts { align-items: center; margin: 4px 0 8px; }
.cf :is(button, a) {
  min-height: 36px; padding: 7px 14px; font: inherit; font-weight: 500; color: inherit; text-decoration: none; cursor: pointer;
  background: none; border: 1px solid var(--_line); border-radius: var(--_radius);
}
.cf :is(button, a):hover { background: var(--_tint); }
.cf .primary, .cf .primary:hover { color: var(--_back); background: var(--_accent); border-color: var(--_accent); }
.cf [aria-disabled='true'] { cursor: default; opacity: .6; }
.cf :focus-visible { outline: 2px solid var(--_accent); outline-offset: 2px; }
.cf[aria-busy='true'] .actions { cursor: progress; opacity: .7; }
`;

let sheet: CSSStyleSheet | undefined;

/** A constructed sheet, since a strict Content-Security-Policy refuses a `<style>`. */
export function formStyles(): CSSStyleSheet {
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync(CSS);
  }
  return sheet;
}
