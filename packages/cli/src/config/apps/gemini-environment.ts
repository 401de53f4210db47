import type { Settings } from '../restriction.js';
import { names } from '../settings.js';
import type { Place } from './app.js';

const SECRET_NAME =
  /TOKEN|SECRET|PASSW(OR)?D|KEY|AUTH|CRED(ENTIAL|S)|PRIVATE|CERT|^(AZURE_(CLIENT|TENANT)_ID|CLIENT_ID|DB_URI|DATABASE_URL|CONNECTION_STRING|SLACK_WEBHOOK_URL|TWILIO_ACCOUNT_SID)$/;
/** A key or certificate, an address with a password, and the tokens of well-known services. */
const SECRET_VALUE =
  /-----BEGIN |:\/\/[^:\s]{1,1024}:[^@\s]{1,1024}@|\b(gh[pousr]_|github_pat_|AIzaSy|AKIA|eyJ|[sr]k_(live|test)_|xox[abpr]-)[\w-]{10}/;

/** Gemini CLI keeps from a server every variable that looks like a secret, unless the entry's `env` names it. */
export function unredacted(settings: Settings, { env }: Place): string[] {
  const listed = (key: string) =>
    new Set(
      settings
        .at(`security.environmentVariableRedaction.${key}`, names)
        .flatMap(({ value }) => value.map((name) => name.toUpperCase())),
    );
  const [allowed, blocked] = [listed('allowed'), listed('blocked')];
  const isPassed = (name: string) => allowed.has(name) || !(blocked.has(name) || SECRET_NAME.test(name));
  return Object.entries(env)
    .filter(
      ([name, value = '']) =>
        !name.includes('=') && isPassed(name.toUpperCase()) && !SECRET_VALUE.test(value),
    )
    .map(([name]) => name);
}
