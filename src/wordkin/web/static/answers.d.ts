// What the server answers, as far as the page reads it. tests/web/test_answer_types.py holds these to real answers.

declare namespace Api {
  type Tag = string | null;
  type Kind = "similar" | "variant" | "abbreviation" | "form" | "contrast";
  type Verdict = "accept" | "reject" | null;
  type ListOption = "stop_list" | "reference_list";

  interface Routes {
    corpus: Corpus;
    complete: { completions: Completion[] };
    spellings: { terms: string[] };
    duplicates: { duplicates: Duplicate[] };
    values: { values: string[] };
    word: Entry;
    senses: Senses;
    "sense-lines": SenseLines;
    readings: { readings: Reading[] };
    compare: Comparison;
    "side-by-side": SideBySide;
    affinity: Affinity;
    concordance: Concordance;
    passage: Passage;
    frequencies: Frequencies;
    phrases: Phrases;
    keywords: Keywords;
    changes: Changes | TermChange;
    queue: Queue;
    review: History;
    decisions: { decisions: Decision[] };
  }

  /** What an error's body holds beside its message. */
  interface Failure { term?: string; suggestions?: string[]; accented?: string | null; place?: number; cause?: string }

  interface Size { documents: number; words: number }
  interface Scope extends Size { where: string[] }
  interface Provenance<Settings> { settings: Settings }
  interface Result<Settings = object> { warnings: string[]; provenance: Provenance<Settings> }
  interface ThesaurusSettings { where: string[]; contexts: string }
  interface Term { term: string; pos: Tag }

  interface Field { name: string; type: string; total: number; range: [number, number] | null; parts: string[] }
  interface Corpus extends Size {
    name: string; terms: number; unit: string; tagged: boolean; fields: Field[]; starters: string[]; duplicate_count: number;
    thesaurus: object | null; thesaurus_stale: boolean; thesaurus_name: string | null; thesauri: string[];
  }
  interface Duplicate { document: string; words: number; original: string; original_words: number; shared: number; identical: boolean }
  interface Completion { text: string; frequency: number }

  interface Line {
    left: string; match: string; right: string; position: number; place: string; fields: Record<string, string>;
    distance: number | null; near: [string, string, string] | null; near_document: string | null; near_place: string | null;
  }
  interface LineSettings { distance: [number, number] | null; left?: number; relation: string | null }
  interface Concordance extends Result<LineSettings> { term: string; near: string | null; total: number; lines: Line[]; scope: Scope }
  interface Passage { document: string; metadata: Record<string, string>; before: string; after: string; word: number; words: number }

  interface Neighbor extends Term { score: number; confidence: number; frequency: number; kind: Kind }
  interface Similar extends Result<ThesaurusSettings> { neighbors: Neighbor[] }
  interface Collocate extends Term { count: number; score: number; documents: number; relation: string | null; examples: Line[] }
  interface CollocateSettings { measure: string; by_relation: boolean; left: number | null; top: number; examples: number }
  interface Collocates extends Result<CollocateSettings> {
    total: number; collocates: Collocate[]; measure: string; counting: string; selection: string; scope: Scope;
  }
  interface Reading extends Term { frequency: number }
  interface EntryReview { term: string | null; decisions: Verdict[]; error: string | null }
  interface Entry extends Term {
    sense: string | number | null; frequency: number; readings: Reading[]; warnings: string[];
    similar: Similar | null; collocates: Collocates; review: EntryReview;
  }
  interface Sense {
    sense: number; name: string | null; definition: string | null; labelled: number; pinned: number;
    count: number; share: number; neighbors: Neighbor[]; collocates: Collocate[]; examples: Line[];
  }
  interface Senses extends Result { kept: boolean; senses: Sense[] }
  interface SenseLine { line: Line; sense: number; labelled: boolean; pinned: boolean }
  interface SenseLines { total: number; offset: number; lines: SenseLine[]; counts: number[] }
  type Action = "keep" | "name" | "define" | "merge" | "split" | "move" | "pin" | "unpin" | "forget";
  interface Edit { action: Action; sense?: string; text?: string; position?: number }

  interface ContextUse { relation: string; word: string; pos: Tag; counts: number[] }
  interface PairReview { term: string | null; neighbor: string | null; decision: Verdict; error: string | null }
  interface Comparison extends Result<ThesaurusSettings> {
    first: string; second: string; first_pos: Tag; second_pos: Tag; terms: string[]; frequencies: number[];
    score: number; confidence: number; kind: Kind; speaks_for: string[]; speaks_against: string[];
    shared_total: number; shared: ContextUse[]; first_only: ContextUse[]; second_only: ContextUse[]; review: PairReview;
  }
  interface Arrangement { words: string[]; count: number; query: string }
  interface SideBySide { total: number; share: number; patterns: Arrangement[] }
  interface Bin { low: number; high: number; observed: number; expected: number }
  interface Affinity { first: string; second: string; bins: Bin[]; notes: string[] }

  interface Frequency { key: string; count: number; documents: number; per_million: number; query: string | null; matched: string | null; where: string[] }
  /** A row of `frequencies` with `by`. Without a term it has no interval, and without numbers or dates no start. */
  interface Group extends Frequency { values: string[]; words: number; group_documents: number; interval: [number, number] | null; start: number | null }
  interface Frequencies extends Result { by: string | null; total: number; rows: Frequency[]; scope: Scope }
  interface Groups extends Frequencies { by: string; rows: Group[] }
  interface Strip { document: string | null; count: number; marks: number[]; dp: number | null }
  interface Dispersion extends Frequencies { strips: Strip[] }
  interface Phrase { term: string; count: number; documents: number; score: number }
  interface Phrases extends Result { phrases: Phrase[]; scope: Scope }
  interface Keyword { term: string; query: string; matched: string | null; counts: number[]; documents: number; logratio: number; score: number }
  interface KeywordSettings { unit: string }
  interface Keywords extends Result<KeywordSettings> { keywords: Keyword[]; measure: string; sizes: number[]; scope: Scope; against: Scope | null }

  interface Tested { q: number | null; significant: boolean }
  interface Change extends Term, Tested { score: number; frequencies: number[]; query: string }
  interface Changes extends Result { changes: Change[]; tested: number; significant: number; left_out: number; scope: Scope; against: Scope }
  interface Side { scope: Scope; count: number; documents: number; per_million: number; neighbors: Neighbor[] }
  interface Difference { score: number | null; p: number | null; significant: boolean }
  interface CollocateChange extends Term, Tested { counts: number[]; query: string }
  interface SenseChange extends Tested { sense: number; name: string | null; label: string; counts: number[]; shares: number[] }
  interface TermChange extends Result {
    term: string; parts: Side[]; rate: Difference; use: Difference; gained: CollocateChange[]; lost: CollocateChange[]; senses: SenseChange[];
  }

  interface Pair { term: string; neighbor: string }
  interface Decision extends Pair { decision: Verdict }
  interface Saved extends Decision { previous: Verdict }
  interface Candidate extends Decision { pos: Tag; neighbor_pos: Tag; kind: Kind; confidence: number; frequency: number }
  interface Queue extends Result<ThesaurusSettings> { headwords: number; total: number; undecided: number; pairs: Candidate[]; previous: number | null; next: number | null }
  interface History { file: string; total: number; accepted: number; decisions: Decision[]; earlier: number }
}
