import type { Page } from "@playwright/test";
import { expect } from "./fixture";

/** The parts of a session's page, and what is often done with them. */
export function sessionPage(page: Page) {
  const composer = page.getByRole("textbox", { name: "Message Claude" });
  return {
    composer,
    conversation: page.getByRole("region", { name: "Conversation" }),
    changes: page.getByRole("region", { name: "Changes" }),
    reaches: (state: string) => expect(page.locator("main header").getByRole("status")).toHaveText(state),
    /** Waits until a request's card takes answers. */
    async card(title: string) {
      const card = page.getByRole("region", { name: title });
      await expect(card.getByRole("button").last()).toBeEnabled();
      return card;
    },
    async send(text: string) {
      await composer.fill(text);
      await composer.press("Enter");
    },
    async choose(menu: string | RegExp, item: string | RegExp) {
      await page.getByRole("button", { name: menu }).click();
      await page
        .getByRole("menuitem", { name: item })
        .or(page.getByRole("menuitemradio", { name: item }))
        .click();
      await expect(page.getByRole("menu")).toBeHidden();
    },
  };
}
