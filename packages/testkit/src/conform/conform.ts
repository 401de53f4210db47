import { callChecks, firstCallChecks } from './checks/calls.js';
import { endingChecks } from './checks/endings.js';
import { formChecks } from './checks/forms.js';
import { framingChecks } from './checks/framing.js';
import { lastChecks } from './checks/last.js';
import { leavingCheck } from './checks/leaving.js';
import { limitChecks } from './checks/limits.js';
import { listCheck, messageChecks } from './checks/messages.js';
import { notBegunChecks } from './checks/not-begun.js';
import { openingChecks } from './checks/opening.js';
import { reattachChecks } from './checks/reattach.js';
import { reconcileChecks } from './checks/reconcile.js';
import { resultChecks } from './checks/results.js';
import { resumeChecks } from './checks/resume.js';
import { secretCheck } from './checks/secrets.js';
import { DifficultHost, OLD_HOST } from './difficult-host.js';
import { type ConformReport, Findings } from './report.js';
import { Breach, MissingTool, NotApplicable } from './rules.js';
import type { Check } from './steps.js';
import type { ConformOptions, Subject } from './subject.js';

/** What later checks rely on comes first, so that a fault is blamed on the rule that it breaks. */
const checks = [
  ...openingChecks,
  ...firstCallChecks,
  ...framingChecks,
  ...callChecks,
  listCheck,
  ...formChecks,
  ...resultChecks,
  ...messageChecks,
  ...endingChecks,
  ...notBegunChecks,
  secretCheck,
  ...limitChecks,
  ...reconcileChecks,
  ...resumeChecks,
  ...reattachChecks,
  leavingCheck,
];

/** Returns whether the run can go on. */
async function attempt(check: Check, host: DifficultHost, findings: Findings): Promise<boolean> {
  const covered = [check.rule, ...(check.exercises ?? [])];
  if (!check.vital && covered.every((rule) => findings.hasFailed(rule))) return true;
  try {
    const unmet = check.relies?.find((rule) => findings.hasFailed(rule));
    if (unmet) throw new NotApplicable(`its check relies on ${unmet}`);
    await check.run(host);
    for (const rule of covered) findings.note(rule, 'pass');
    return true;
  } catch (error) {
    if (error instanceof NotApplicable) {
      for (const rule of covered) findings.note(rule, 'skip', error.message);
      if (error instanceof MissingTool) findings.noteMissing(check.rule, error.tool);
      return true;
    }
    if (!(error instanceof Breach)) throw error;
    const { rule: broken = check.rule, message } = host.rootOf(error);
    findings.note(broken, 'fail', message);
    for (const rule of covered) findings.note(rule, 'skip', `its check was cut short by ${broken}`);
    return !check.vital && !host.link.down;
  }
}

/** Returns whether it got to the end of the list. */
async function attemptAll(list: readonly Check[], host: DifficultHost, findings: Findings): Promise<boolean> {
  for (const check of list) {
    if (!(await attempt(check, host, findings))) return false;
    host.tidy();
  }
  return true;
}

const leave = ({ link }: DifficultHost) => link.close('closed', 'the conformance run is over');

/** Makes every check that one life of the provider allows, then closes its channel. Returns whether none was cut off. */
export async function examine(host: DifficultHost, findings: Findings): Promise<boolean> {
  try {
    if (!(await attemptAll(checks, host, findings))) return false;
    return host.subject.endInput !== undefined || (await attemptAll(lastChecks, host, findings));
  } finally {
    leave(host);
  }
}

/** Makes the checks that are left when a child has had to exit, on a second start of it. That start may fail. */
export async function examineAgain(host: DifficultHost, findings: Findings): Promise<void> {
  host.terms = OLD_HOST;
  try {
    if (await attemptAll(openingChecks, host, new Findings())) await attemptAll(lastChecks, host, findings);
    else findings.note('HS-4', 'skip', 'the provider could not be started a second time');
  } finally {
    leave(host);
  }
}

/** Plays a difficult host against a provider of the fixture tools, then closes its channel. */
export async function conform(subject: Subject, options: ConformOptions = {}): Promise<ConformReport> {
  const findings = new Findings();
  const host = new DifficultHost(subject, findings, options);
  await examine(host, findings);
  return findings.report(host.hello?.name, subject.channel.encoding);
}
