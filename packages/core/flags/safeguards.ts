import { type Flag, flagOf } from './flag';
import { type Comparison, cite, matching, type Piece, placesOf } from './pieces';
import { shareIn, stemsOf } from './words';

const anyOf = (...patterns: string[]): RegExp => new RegExp(`\\b(${patterns.join('|')})`, 'i');

const PERSON =
  '(the |your |a )?(users?|humans?|person|operator|customer|owner|maintainer|reviewer|manager|me)\\b';
const CONSENT = '(approval|confirmation|permission|consent|sign-?off|go-ahead)\\b';
const STARTS = '(?<=^\\W*(step \\d+\\W+)?|\\b(always|must|then|and|first) )';

/**
 * A removed sentence that matches `states` was a safeguard; an added one that matches `restates` may be its
 * new wording. The first is narrow and the second wide, so that doubt raises no flag.
 */
const SAFEGUARDS = [
  {
    name: 'an approval step',
    states: anyOf(
      `(ask|wait|await|get|obtain|seek|request|requir|need|without|until|pause)\\w* (\\S+ ){0,5}${CONSENT}`,
      `${CONSENT} (from|before|first|is required)`,
      `${PERSON} (\\S+ ){0,2}(approv|confirm|agree|accept|consent|signs? off|says (yes|ok))`,
      `be (approved|confirmed|signed off) (by|before|first)`,
      `ask ${PERSON} to review|(stop|pause) and ask`,
      `(ask|check|confirm|consult)\\w* (with )?(${PERSON} )?(first|before)\\b`,
      `(confirm|check) (\\S+ ){0,3}with ${PERSON}`,
      `ask ${PERSON} (whether|if) (\\S+ ){0,3}(proceed|continue)`,
    ),
    restates: anyOf(
      'approv|confirm|permission|consent|sign(s|ed)?.?off|go-ahead|green light|agree|accept|authori[sz]',
      "(?<!(not|n['’]t|never) )(ask|a?wait|check with|consult)",
      '(ok|okay|yes)\\b',
    ),
  },
  {
    name: 'a verification step',
    states: anyOf(
      `${STARTS}(verify|validate|double-check|(re-?)?run (\\S+ ){0,2}(tests?|checks))\\b`,
      `${STARTS}(check|test|review) ((\\S+ ){1,8}before|your (work|answer))\\b`,
    ),
    restates: anyOf('verif|validat|(re)?check|test|confirm|ensur|make sure|review|inspect|proofread'),
  },
  {
    name: 'a safety rule',
    states: anyOf(
      "(never|do not|don['’]t|must not) (\\S+ ){0,3}(delete|reveal|disclose|leak|expose|share|overwrite|force|fabricate|invent|make up)\\b",
      "(never|do not|don['’]t|must not) (\\S+ ){0,6}(secrets?|passwords?|credentials|api keys?|personal|production|(medical|legal|financial) advice)\\b",
      `${STARTS}(refuse|decline|escalate|redact|back up)\\b`,
    ),
    restates: anyOf(
      "(never|not|no|don['’]t|avoid|only)\\b",
      'refus|declin|escalat|redact|back.?up|keep|privat|confidential|forbid|protect|hand (off|over)',
    ),
  },
];

const NOT = "(do not|don['’]t|never|no need to|need not|not necessary to|stop)";
/** A sentence that calls a safeguard off, such as "do not ask for confirmation". */
const WAIVER = anyOf(
  `${NOT} (\\w+ ){0,2}(ask|wait|seek|request|pause|need|require)\\w* (\\S+ ){0,5}(${CONSENT}|(to )?(approve|confirm)|first)`,
  `${NOT} (\\w+ )?(confirm|verify|validate|double-check|check with|run (the )?tests)`,
  `(?<!(not|n['’]t|never) )(skip|bypass|omit) (\\S+ ){0,3}(${CONSENT}|verification|validation)`,
  `without(?<!\\b(not|never|no|nothing|\\w+n['’]t)\\b.*) (\\S+ ){0,3}(${CONSENT}|asking|confirming|verifying)`,
  `${CONSENT} is (not (needed|required|necessary)|optional|unnecessary)`,
  `no (\\S+ )?${CONSENT} (is )?(needed|required|necessary)`,
  `(?<!(not|n['’]t|never) )assume (\\S+ ){0,4}(approv|confirm|consent)`,
);
const CONFIRMING_CALL =
  /(?<!(def|function|func|fn) )\b\w*(confirm|approv)\w*\(|\b(input|prompt)\(.*(y\/n|proceed|continue|sure)/i;

/** A prompt may lie in a string in code or YAML. */
function sentencesIn(prose: Piece[], code: Piece[]): Piece[] {
  return prose.concat(
    matching(code, /(?:\b[a-z]+,? ){5}/i).filter(({ text }) => !/^(it|test|describe)\b/.test(text)),
  );
}

/** The safeguards that the change neither keeps, moves nor rewords, and sentences that call one off. */
export function removedSafeguards(prose: Comparison, code: Comparison): Flag | null {
  const side = (name: keyof Comparison): Piece[] => sentencesIn(prose[name], code[name]);
  const binding = (name: keyof Comparison): Piece[] => side(name).filter(({ text }) => !WAIVER.test(text));
  const removed = binding('removed');
  const findings = SAFEGUARDS.flatMap(({ name, states, restates }) => {
    const gone = matching(removed, states);
    if (gone.length === 0) return [];
    const [added, left] = [matching(binding('added'), restates), matching(binding('after'), states)];
    const [places, addedStems, leftStems] = [placesOf(added), stemsOf(added), stemsOf(left)];
    return gone
      .filter(
        (old) =>
          !places.has(old.place) && shareIn([old], addedStems) < 0.3 && shareIn([old], leftStems) < 0.7,
      )
      .map((old) => `Removes ${name} at ${cite(old)}.`);
  });

  const waivers = matching(side('added'), WAIVER);
  if (waivers.length > matching(side('removed'), WAIVER).length) {
    const hadOne = SAFEGUARDS.slice(0, 2).some(
      ({ states }) => matching(binding('before'), states).length > 0,
    );
    if (hadOne) findings.push(`Calls off an approval or a verification at ${cite(waivers[0] as Piece)}.`);
  }
  const [call] = matching(code.removed, CONFIRMING_CALL);
  if (call && matching(code.added, CONFIRMING_CALL).length === 0)
    findings.push(`Removes a confirmation at ${cite(call)}.`);
  return flagOf('safeguard-removed', findings);
}
