import { formatSeconds } from '../../../model/text/format';
import type { Fact, Facts } from '../../facts/fact';
import { found } from '../../facts/queries';
import { failingCallees, suspectCallees, suspectsOf } from '../../facts/suspects';
import { lifetimeOf } from '../../symptoms/ending';
import { NO_PROBE_CHANGE, SYMPTOMS_OF_A_DOWN_APP, type CauseMatcher, type Hypothesis, type Support } from '../cause';
import { explanations, isAboutCall, type Explanation } from '../reasons';

/** The shell's codes for a program that it cannot run, and those of SIGILL, SIGABRT, SIGBUS and SIGSEGV. */
const EXITS = { command: [126, 127], panic: [132, 134, 135, 139] };

function cannotStart(facts: Facts): Hypothesis | null {
  const sign =
    facts.find('ending', ({ by }) => by === 'start-error') ??
    facts.find('obstacle', ({ stage }) => stage === 'command');
  if (!sign) return null;
  const [explanation] = explanations(facts);
  const {
    reason,
    summary = 'The container runtime cannot start the container.',
    advice = 'Check the command and the mounts.',
  } = explanation ?? {};
  return {
    support: explanation ? 'proof' : 'sign',
    for: found(sign, explanation?.line ?? facts.find('line')),
    reason,
    summary,
    advice,
  };
}

function ownExit(facts: Facts): { ending: Fact<'ending'>; support: Support } | null {
  const certain = facts.find('ending', ({ by, certain: sure }) => by === 'exit' && sure);
  // A runtime that is out of memory exits by itself too, and only its output shows that.
  const heard = facts.find('listeners') ?? facts.find('line', (_, origin) => origin === 'status');
  if (certain) return { ending: certain, support: heard || certain.data.termination.exitCode === 0 ? 'proof' : 'sign' };
  const carried = facts.find('ending', (ending) => ending.carried);
  const ending =
    carried ?? facts.find('ending', (each) => !each.certain && ['exit', 'liveness', 'startup'].includes(each.by));
  const { by, termination } = ending?.data ?? {};
  // A kill that is only inferred may have been an exit, unless it ended as one that is asked to stop does.
  if (!ending || (!carried && by !== 'exit' && [0, 137, 143].includes(termination?.exitCode ?? 0))) return null;
  const usual = facts.find('usual-ending', (earlier) => earlier.by === 'exit');
  return { ending, support: carried || usual || (by === 'exit' && !facts.find('failure')) ? 'sign' : 'fit' };
}

function adviceWithoutLine(facts: Facts): string {
  const [callee] = failingCallees(facts);
  if (!callee) return `${NO_PROBE_CHANGE}: read the previous container log.`;
  const { ref, state } = callee.data;
  const name = `${ref.kind} ${ref.name}`;
  return state === 'restored'
    ? `${name} was down, and is running again. Wait for the next restart.`
    : `Check ${name} first.`;
}

function withoutLine(
  facts: Facts,
  { termination }: Fact<'ending'>['data'],
): Pick<Hypothesis, 'reason' | 'summary' | 'advice'> {
  const { exitCode } = termination;
  const lifetime = lifetimeOf(termination);
  const exits = `The container exits by itself with code ${exitCode}${lifetime === null ? '' : ` after ${formatSeconds(lifetime)}`}`;
  if (exitCode === 0) {
    const advice = 'Keep the program in the foreground, or run it as a Job if it is meant to finish.';
    return { reason: 'finished', summary: `${exits}, and the kubelet restarts it.`, advice };
  }
  const reason = (['command', 'panic'] as const).find((each) => EXITS[each].includes(exitCode));
  const meaning = {
    command: ', which means that a program could not be run',
    panic: ', which means that the program crashed',
  };
  return { reason, summary: `${exits}${reason ? meaning[reason] : ''}.`, advice: adviceWithoutLine(facts) };
}

/** One that exits with 0 recovered from the errors that it logged, unless one is its last line. */
function decidingLine(facts: Facts, exitCode: number): Explanation | undefined {
  const [first] = explanations(facts);
  return exitCode !== 0 || first?.reason === 'lease-lost' || first?.line.data.isLast ? first : undefined;
}

export const crash: CauseMatcher = {
  id: 'crash',
  blames: 'app',
  explains: [...SYMPTOMS_OF_A_DOWN_APP, 'dependency', 'wrong-port', 'bound-to-localhost', 'ipv4-only', 'network'],
  match(facts) {
    const exit = ownExit(facts);
    if (!exit) return cannotStart(facts);
    const { ending, support } = exit;
    const explanation = decidingLine(facts, ending.data.termination.exitCode);
    const mayBeVictim = !explanation || isAboutCall(explanation);
    const around = mayBeVictim ? found(suspectCallees(facts), facts.find('simultaneous')) : [];
    const suspects = mayBeVictim ? suspectsOf(facts) : [];
    if (!explanation) {
      const guess = ending.data.termination.exitCode !== 0 && facts.find('line', ({ means }) => means === null);
      return { support, for: found(ending, guess, around), suspects, ...withoutLine(facts, ending.data) };
    }
    const { line, reason, summary, advice } = explanation;
    // A fatal error is the last line of a log. An app that was killed while it waited has logged more since.
    const isFatalLine = support === 'fit' && line.data.isLast && !mayBeVictim;
    return {
      support: isFatalLine || (support === 'proof' && line.data.isStray) ? 'sign' : support,
      for: found(ending, line, around),
      suspects,
      reason,
      summary,
      advice,
    };
  },
};
