package store

import (
	"cmp"
	"time"

	"gorm.io/gorm"

	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/macro"
	"switchboard/backend/principal"
	"switchboard/backend/trigger"
)

// keptRuns is how many ended runs of each macro keep their record.
const keptRuns = 100

var (
	macros    = table{name: "triggers", noun: "macro", label: "name", command: "macro list"}
	macroRuns = table{name: "macro_runs", noun: "macro run", command: "macro runs"}
)

const isMacro = "deleted_at = 0 AND steps IS NOT NULL"

// Macro finds a trigger that has steps by id, name or the start of its id.
func (q Queries) Macro(ref string) (trigger.Trigger, error) {
	return byRef[trigger.Trigger](q, macros, q.triggers, ref, isMacro)
}

// Macros lists a page of the triggers that have steps.
func (q Queries) Macros(page Page) (List[trigger.Trigger], error) {
	return paged[trigger.Trigger](q, macros, q.triggers().Where(isMacro), page)
}

func (q Queries) macroRunRows() *gorm.DB { return q.db.Table("macro_runs").Omit("steps", "plan") }

// MacroRun finds a run, with its steps, by its id or the start of it.
func (q Queries) MacroRun(ref string) (macro.MacroRun, error) {
	return byRef[macro.MacroRun](q, macroRuns, func() *gorm.DB { return q.db.Table("macro_runs") }, ref, "")
}

// CausingMacroRun finds the run that an event is put down to, with its steps.
func (q Queries) CausingMacroRun(eventID string) (macro.MacroRun, error) {
	runs, err := all[macro.MacroRun](q.db.Table("macro_runs").Where("id = (SELECT cause_id FROM events WHERE id = ?)", eventID))
	if err != nil || len(runs) == 0 {
		return macro.MacroRun{}, cmp.Or(err, fault.New(fault.NotFound, "No macro caused that event."))
	}
	return runs[0], nil
}

// ForgetCause notes that an event was no start's doing after all.
func (tx *Tx) ForgetCause(eventID string) error {
	return tx.db.Exec("UPDATE events SET cause_id = '' WHERE id = ?", eventID).Error
}

// MacroRuns lists a page of one macro's runs, or of all, without their steps. live leaves out those that have ended.
func (q Queries) MacroRuns(triggerID string, live bool, page Page) (List[macro.MacroRun], error) {
	rows := q.macroRunRows().Where("+trigger_id IN (SELECT id FROM triggers WHERE deleted_at = 0)")
	if triggerID != "" {
		rows = q.macroRunRows().Where("trigger_id = ?", triggerID)
	}
	if live {
		rows = rows.Where("ended_at = 0")
	}
	return paged[macro.MacroRun](q, macroRuns, rows, page)
}

// LiveMacroRuns lists the runs that have not ended, oldest first, without their steps.
func (q Queries) LiveMacroRuns() ([]macro.MacroRun, error) {
	return all[macro.MacroRun](q.macroRunRows().Where("ended_at = 0").Order("seq"))
}

// AutomaticMacroRuns counts the automatic runs that have begun in the last 24 hours.
func (tx *Tx) AutomaticMacroRuns() (int, error) {
	return count(tx.db.Table("starts").Where("principal = ? AND admitted_at > ? AND kind = 'macro'", principal.Trigger, tx.Now.Add(-24*time.Hour)))
}

// AddMacroRun stores the run of a start that has been saved.
func (tx *Tx) AddMacroRun(run macro.MacroRun) error {
	tx.Touch(feed.Macros, run.ID)
	return tx.db.Create(&run).Error
}

// MoveMacroRun stores how far a run has got. One that has ended frees its slot, and makes room for its record.
func (tx *Tx) MoveMacroRun(run *macro.MacroRun) error {
	tx.Touch(feed.Macros, run.ID)
	ends := !run.State.Live() && run.EndedAt == 0
	if ends {
		run.EndedAt = tx.Now
	}
	if err := tx.db.Select("state", "detail", "steps", "ended_at").Updates(run).Error; err != nil || !ends {
		return err
	}
	if err := tx.EndStart(run.ID, run.State.OfStart()); err != nil {
		return err
	}
	return tx.db.Exec(`DELETE FROM macro_runs WHERE seq IN
		(SELECT seq FROM macro_runs WHERE trigger_id = ? AND ended_at <> 0 ORDER BY ended_at DESC, seq DESC LIMIT -1 OFFSET ?)`, run.TriggerID, keptRuns).Error
}

// WithdrawMacroRun removes a run that has done nothing, with its start.
func (tx *Tx) WithdrawMacroRun(id string) error {
	tx.Touch(feed.Macros, id)
	return tx.db.Exec("DELETE FROM starts WHERE id = ?", id).Error
}

// CaptionMacroRun changes the state and the detail of a run that has not begun.
func (tx *Tx) CaptionMacroRun(id string, state macro.Outcome, detail string) error {
	tx.Touch(feed.Macros, id)
	return tx.db.Exec("UPDATE macro_runs SET state = ?, detail = ? WHERE id = ?", state, detail, id).Error
}
