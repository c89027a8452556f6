import { useEffect } from "react";
import { Fault, type Settings, toFault, useOp } from "@/api";
import { Backup } from "@/features/backup/Backup";
import { Defaults } from "@/features/defaults/Defaults";
import { Findings } from "@/features/doctor/Findings";
import { HandOverSetting } from "@/features/job/HandOver";
import { PipelinesSetting } from "@/features/pipeline/PipelinesSetting";
import { Servers } from "@/features/server/Servers";
import { Slack } from "@/features/slack/Slack";
import { Tokens } from "@/features/token/Tokens";
import { Button } from "@/ui/Button";
import { Page, Row, Section } from "@/ui/Page";
import { SavedField } from "@/ui/SavedField";
import { Segmented } from "@/ui/Segmented";
import { Loaded } from "@/ui/States";
import { isMac } from "@/ui/shortcuts";
import { toast } from "@/ui/toast";
import { Contents, showSection } from "./Contents";
import { Notifications } from "./Notifications";
import { type NumberSetting, numberSections } from "./numbers";
import { Profiles } from "./Profiles";
import { StartAtLogin } from "./StartAtLogin";
import { save } from "./save";

const themes = [
  { value: "system", label: "System" },
  { value: "light", label: "Light" },
  { value: "dark", label: "Dark" },
] as const;

const closings = [
  { value: "ask", label: "Ask" },
  { value: "watch", label: "Keep watching" },
  { value: "quit", label: "Quit" },
] as const;

async function saveNumber(key: NumberSetting, label: string, text: string) {
  if (!/^\d{1,12}$/.test(text.trim())) throw new Fault({ kind: "invalid", message: "Use a whole number." });
  await save({ [key]: Number(text) }).catch((reason) => {
    const { kind, message } = toFault(reason);
    throw new Fault({ kind, message: message.replace(key, `“${label}”`) });
  });
}

/** `section` is the title of one to scroll to, with hyphens for spaces. */
export function SettingsPage({ section }: { section?: string }) {
  const version = useOp("app.status", {}).data?.version;
  const query = useOp("settings.get", {});
  const target = query.data && section;
  useEffect(() => {
    if (target) showSection(target);
  }, [target]);
  return (
    <Page title="Settings" subtitle={version && `Switchboard ${version}`}>
      <Loaded query={query}>
        {(settings) => (
          <div className="@container">
            <div className="flex gap-7">
              <div className="flex min-w-0 max-w-3xl flex-1 flex-col gap-3.5">
                <General settings={settings} />
                <Notifications settings={settings} />
                {numberSections.map(({ title, hint, fields }) => (
                  <Section key={title} title={title} hint={hint}>
                    <div className="card divide-y">
                      {fields.map(({ key, ...field }) => (
                        <SavedField
                          key={key}
                          {...field}
                          value={String(settings[key])}
                          save={(text) => saveNumber(key, field.label, text)}
                        />
                      ))}
                    </div>
                  </Section>
                ))}
                <Defaults />
                <Profiles />
                <Servers />
                <HandOverSetting />
                <Tokens />
                <Slack />
                <PipelinesSetting />
                <Backup />
                <Doctor />
              </div>
              <Contents />
            </div>
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function General({ settings }: { settings: Settings }) {
  const pick = (change: Partial<Settings>) => save(change).catch(toast.fault);
  return (
    <Section title="General">
      <div className="card divide-y">
        <Row label="Theme">
          <Segmented label="Theme" value={settings.theme} options={themes} onChange={(theme) => pick({ theme })} />
        </Row>
        <StartAtLogin />
        {!isMac && (
          <Row label="Closing the window" hint="Triggers check only while Switchboard runs.">
            <Segmented
              label="Closing the window"
              value={settings.onClose}
              options={closings}
              onChange={(onClose) => pick({ onClose })}
            />
          </Row>
        )}
        <SavedField
          label="Editor"
          hint="The program for Open in editor."
          placeholder="One that is installed"
          value={settings.editor}
          save={(editor) => save({ editor })}
        />
        <SavedField
          label="Terminal"
          hint="The program for Open in terminal."
          placeholder="One that is installed"
          value={settings.terminal}
          save={(terminal) => save({ terminal })}
        />
      </div>
    </Section>
  );
}

function Doctor() {
  const doctor = useOp("app.doctor", {});
  return (
    <Section title="Set-up" hint="What Switchboard needs on this computer.">
      <Loaded query={doctor}>
        {({ findings }) => (
          <>
            <Findings findings={findings} />
            <Button className="mt-2.5" busy={doctor.isFetching} onClick={() => doctor.refetch()}>
              Check again
            </Button>
          </>
        )}
      </Loaded>
    </Section>
  );
}
