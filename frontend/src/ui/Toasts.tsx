import { CircleAlert } from "lucide-react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { type ExternalToast, Toaster, toast } from "sonner";
import { buttonClass } from "./Button";
import { Sentence } from "./Sentence";

// The first toast loads this module, and sonner drops what is shown before its list exists.
const root = createRoot(document.body.appendChild(document.createElement("div")));
flushSync(() =>
  root.render(
    <Toaster
      expand
      gap={8}
      position="bottom-right"
      icons={{ error: <CircleAlert size={16} className="text-red" /> }}
      toastOptions={{
        unstyled: true,
        classNames: {
          toast: "flex w-full items-center gap-2.5 rounded-card border bg-raised px-3.5 py-2.5 font-sans shadow-float",
          content: "min-w-0 flex-1 wrap-anywhere",
          actionButton: buttonClass("secondary", "sm"),
        },
      }}
    />,
  ),
);

export function show(kind: "message" | "error", message: string, options?: ExternalToast) {
  toast[kind](<Sentence text={message} />, options);
}
