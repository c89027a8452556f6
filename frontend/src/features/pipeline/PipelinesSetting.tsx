import { buttonClass } from "@/ui/Button";
import { Row, Section } from "@/ui/Page";
import { Link } from "@/ui/router";

/** The way from Settings to the Pipelines page. */
export function PipelinesSetting() {
  return (
    <Section title="Pipelines">
      <div className="card">
        <Row label="Steps from a task to a pull request" hint="The built-in pipelines and your own.">
          <Link to={{ page: "pipelines" }} className={buttonClass()}>
            Open Pipelines
          </Link>
        </Row>
      </div>
    </Section>
  );
}
