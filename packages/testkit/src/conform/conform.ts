import { callChecks } from './checks/calls.js';
import { endingChecks } from './checks/endings.js';
import { formChecks } from './checks/forms.js';
import { leavingCheck } from './checks/leaving.js';
import { messageChecks } from './checks/messages.js';
import { openingChecks } from './checks/opening.js';
import { resultChecks } from './checks/results.js';
import { resumeChecks } from './checks/resume.js';
import { DifficultHost } from './difficult-host.js';
import { type ConformReport, Findings } from './report.js';
import { Breach, NotApplicable } from './rules.js';
import type { Check } from './steps.js';
import type { ConformOptions, Subject } from './subject.js';

/** What later checks rely on comes first, so that a fault is blamed on the rule that it breaks. */
const checks = [
  ...openingChecks,
  ...callChecks,
  ...messageChecks,
  ...endingChecks,
  ...formChecks,
  ...resultChecks,
  ...resumeChecks,
  leavingCheck,
];

/** Returns whether the run can go on. */
async function attempt(check: Check, host: DifficultHost, findings: Findings): Promise<boolean> {
  const covered = [check.rule, ...(check.exercises ?? [])];
  try {
    await check.run(host);
    for (const rule of covered) findings.note(rule, 'pass');
    return true;
  } catch (error) {
    if (error instanceof NotApplicable) {
      for (const rule of covered) findings.note(rule, 'skip', error.message);
      return true;
    }
    if (!(error instanceof Breach)) throw error;
    const broken = error.rule ?? check.rule;
    findings.note(broken, 'fail', error.message);
    for (const rule of covered) findings.note(rule, 'skip', `its check was cut short by ${broken}`);
    return !check.vital && !host.link.down;
  }
}

/** Plays a difficult host against a provider of the fixture tools, then closes its channel. */
export async function conform(subject: Subject, options: ConformOptions = {}): Promise<ConformReport> {
  const findings = new Findings();
  const host = new DifficultHost(subject, findings, options);
  try {
    for (const check of checks) {
      if (!(await attempt(check, host, findings))) break;
      host.tidy();
    }
  } finally {
    host.link.close('closed', 'the conformance run is over');
  }
  return findings.report(host.hello?.name, subject.channel.encoding);
}
