import { Autocomplete } from "@base-ui/react/autocomplete";
import { Globe } from "lucide-react";
import type { ComponentProps } from "react";
import { Input } from "@/ui/Field";
import { menuItemClass } from "@/ui/Menu";

const zones = [...new Set(["UTC", ...Intl.supportedValuesOf("timeZone")])];
const plain = (text: string) => text.trim().toLowerCase().replaceAll("_", " ");

interface ZonePickerProps extends Omit<ComponentProps<"input">, "onChange"> {
  value: string;
  onChange: (zone: string) => void;
  /** Hears when the list opens or closes. */
  onSearching: (searching: boolean) => void;
}

/** Finds a time zone by any part of its name. It takes any text, because web views list only one name of each zone. */
export function ZonePicker({ value, onChange, onSearching, ...input }: ZonePickerProps) {
  return (
    <Autocomplete.Root
      items={zones}
      filter={(zone, query) => plain(zone).includes(plain(query))}
      value={value}
      onValueChange={(zone, { reason }) => reason !== "escape-key" && onChange(zone)}
      onOpenChange={onSearching}
      autoHighlight
      openOnInputClick
    >
      <Autocomplete.Input render={({ id: _, ...props }) => <Input {...props} {...input} icon={Globe} />} />
      <Autocomplete.Portal>
        <Autocomplete.Positioner align="start" sideOffset={4} className="z-50">
          <Autocomplete.Popup className="w-(--anchor-width) rounded-card border bg-raised shadow-float">
            <Autocomplete.Empty className="px-3 py-2 text-muted empty:hidden">
              No listed zone has that name.
            </Autocomplete.Empty>
            <Autocomplete.List
              aria-label="Time zones"
              className="max-h-60 scroll-py-1 overflow-y-auto p-1 data-empty:hidden"
            >
              {(zone: string) => (
                <Autocomplete.Item key={zone} value={zone} className={menuItemClass}>
                  {zone}
                </Autocomplete.Item>
              )}
            </Autocomplete.List>
          </Autocomplete.Popup>
        </Autocomplete.Positioner>
      </Autocomplete.Portal>
    </Autocomplete.Root>
  );
}
