import { Component, type ReactNode } from 'react';
import { ErrorState } from './states.js';

/** Also catches a screen whose script is gone because the server was upgraded, which a reload fixes. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { error?: unknown }> {
  override state: { error?: unknown } = {};

  static getDerivedStateFromError(error: unknown): { error: unknown } {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (!error) return this.props.children;
    return (
      <ErrorState title="This page could not be shown" error={error} onRetry={() => location.reload()} />
    );
  }
}
