import type { Question, Todo } from "../src/api/ops.gen";

/** One thing that the scripted model does. backend/testkit/fakemodel says what each means. */
export interface Step {
  do: string;
}

const step = (name: string, rest: object = {}): Step => ({ do: name, ...rest });

export const model = {
  say: (text: string) => step("say", { text }),
  saySlowly: (text: string, chunk: number, pauseMs: number) => step("saySlowly", { text, chunk, pauseMs }),
  think: (text: string) => step("think", { text }),
  bash: (command: string) => step("bash", { text: command }),
  read: (path: string) => step("read", { path }),
  write: (path: string, text: string) => step("write", { path, text }),
  edit: (path: string, old: string, text: string) => step("edit", { path, old, text }),
  question: (text: string, ...options: string[]) => step("question", { text, options }),
  questions: (...questions: Question[]) => step("questions", { questions }),
  plan: (markdown: string) => step("plan", { text: markdown }),
  verdict: (pass: boolean, findings: string) => step("verdict", { pass, text: findings }),
  todos: (...todos: Todo[]) => step("todos", { todos }),
  subagent: (task: string, ...steps: Step[]) => step("subagent", { text: task, steps }),
  /** Waits until `stage.release(name)`. */
  gate: (name: string) => step("gate", { text: name }),
  /** A spent subscription, once. It resets in an hour. */
  usageLimit: () => step("usageLimit"),
  hang: () => step("hang"),
  /** An API error that claude does not retry: always, or for a session's first `times` requests. */
  fail: (status: number, text: string, times = 0) => step("fail", { status, text, times }),
};
