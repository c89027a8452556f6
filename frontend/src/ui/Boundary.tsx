import { Component, type ReactNode, Suspense } from "react";
import { ErrorState, Loading } from "./States";

/** Waits for the code of what is inside it, and keeps a failure there from blanking the window. */
export class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  render() {
    if (this.state.error) return <ErrorState error={this.state.error} onRetry={() => location.reload()} />;
    return <Suspense fallback={<Loading />}>{this.props.children}</Suspense>;
  }
}
