import type { Candidate, Explanation } from './result.js';

function signed(score: number): string {
  return `${score < 0 ? '' : '+'}${score.toFixed(1)}`;
}

function candidateLines({ element, line, text, score, signals }: Candidate): string[] {
  return [
    `  ${signed(score).padStart(5)}  ${element}, line ${line}: ${JSON.stringify(text)}`,
    `         ${signals.map((signal) => `${signal.name} ${signed(signal.score)}`).join(', ')}`,
  ];
}

/** The explanation of a match, for a terminal. */
export function renderExplanation(explanations: readonly Explanation[]): string {
  return explanations
    .flatMap(({ verdict, candidates }, index) => [
      `region ${index + 1}: ${verdict}`,
      ...candidates.flatMap(candidateLines),
    ])
    .join('\n');
}
