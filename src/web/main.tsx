import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './app/app.js';
import './styles/index.css';
import './styles/page.css';

const root = document.getElementById('root');
if (!root) throw new Error('The page has no element for the dashboard');

// The server writes its prefix into the page.
const basePath = root.dataset.basePath ?? '';

createRoot(root).render(
  <StrictMode>
    <App basePath={basePath} apiUrl={basePath} ownsPage />
  </StrictMode>,
);
