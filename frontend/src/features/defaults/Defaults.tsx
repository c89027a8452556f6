import { type ConfigInForce, useOp } from "@/api";
import { Button } from "@/ui/Button";
import { Row, Section } from "@/ui/Page";
import { Pill } from "@/ui/Pill";
import { Sentence } from "@/ui/Sentence";
import { ScopeEditor } from "./ScopeEditor";

/** The user's own defaults, and what config.yaml holds. */
export function Defaults() {
  const { data, refetch, isFetching } = useOp("config.show", {});
  return (
    <>
      <Section
        title="Defaults"
        hint="Yours hold in every project and for every trigger. A message’s directives, such as model:opus, come first."
      >
        <ScopeEditor />
      </Section>
      {data && (
        <Section title="config.yaml" hint="Providers, more agents, restrictions and grants. An edit counts at once.">
          <div className="card divide-y">
            <Row
              label={data.exists ? "File" : "There is no file yet"}
              hint={
                <>
                  <span className="mono">{data.path}</span>
                  {!data.exists && (
                    <span className="block">
                      <Sentence text="`switchboard config example` prints one to start from." />
                    </span>
                  )}
                </>
              }
            >
              {!data.exists && (
                <Button busy={isFetching} onClick={() => refetch()}>
                  Look again
                </Button>
              )}
            </Row>
            <Entries config={data} />
          </div>
        </Section>
      )}
    </>
  );
}

const providerTypes = {
  anthropic: "Runs on claude.",
  "openai-compatible": "Runs on opencode.",
  acp: "Runs its own command.",
};

function Entries({ config: { providers, restrictions, grants } }: { config: ConfigInForce }) {
  return (
    <>
      {providers.map(({ name, type, problem }) => (
        <Row key={name} label={`Provider ${name}`} hint={problem ?? providerTypes[type]}>
          {problem && <Pill tone="amber">No key</Pill>}
        </Row>
      ))}
      {restrictions.map(({ kind, name, allowed, you }) => (
        <Row
          key={kind + name}
          label={`Restricted ${kind} ${name}`}
          hint={allowed.length > 0 ? `Only for ${allowed.join(", ")}.` : "For nobody."}
        >
          {!you && <Pill tone="amber">Not for you</Pill>}
        </Row>
      ))}
      {grants.map((entry) => (
        <Row key={entry.who} label={`Grants of ${entry.who}`} hint={entry.grants.join(", ") || "None."} />
      ))}
    </>
  );
}
