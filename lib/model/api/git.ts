import type { ChangeTarget } from './change';
import type { Access } from './container';

/** "in-git" means that the checkout's HEAD renders it. "unknown" is where its source is not found, or not chosen yet. */
export type GitState = { state: 'in-git' | 'not-in-git' | 'unknown' } | { state: 'on-branch'; branch: string };

export interface GitStates {
  /** By the id of the change. One that was undone is here only while Git still has it. */
  changes: Record<string, GitState>;
}

export interface Question {
  id: string;
  text: string;
  options: string[];
  /** One of the options: from the request, or else from an earlier commit. */
  answer: string | null;
}

/** What becomes of one object. */
export interface ProposalItem {
  target: ChangeTarget;
  state: 'ready' | 'on-branch' | 'in-git' | 'needs-answer' | 'left-out';
  /** The file, chart or overlay that produces it. */
  source: string | null;
  /** Why it is left out, or what to know before merging it. */
  notes: string[];
  /** For a chart that has no key for the change alone. */
  postRenderPatch: string | null;
}

export interface FileDiff {
  path: string;
  /** Masked. */
  lines: string[];
}

export interface Branch {
  name: string;
  commit: string;
  remote: string | null;
  /** Whether this commit has reached the remote. The branch may have been deleted there since. */
  isPushed: boolean;
  push: Access;
  /** How many of the user's own commits a push would publish with it. */
  otherCommits: number;
  /** The forge's page for the pull request, once it is pushed. */
  link: string | null;
}

/** The edits that make some changes permanent, and how far they have got. */
export interface Proposal {
  /** Stands for all that a commit would write. */
  revision: string;
  /** The checkout's branch, or its commit on a detached HEAD. */
  base: string;
  items: ProposalItem[];
  questions: Question[];
  warnings: string[];
  /** What is to be committed, or else what the branch has. */
  diff: FileDiff[];
  message: string;
  /** Null while there is nothing to commit. */
  next: { branch: string; commit: Access; patch: { name: string; text: string } | null } | null;
  /** Null until it exists, and for those who signed in. */
  branch: Branch | null;
}
