import { Component, type ReactNode } from "react";
import { Failure } from "./feedback.tsx";

/** Without this, React blanks the whole app when a page fails to load or to draw. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError({ message }: Error): { error: Error } {
    return { error: new Error(`This page cannot be shown; reload to try again. ${message}`) };
  }

  override render(): ReactNode {
    return this.state.error ? <Failure error={this.state.error} /> : this.props.children;
  }
}
