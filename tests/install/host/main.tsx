import 'parapet/react/styles.css';
import './host.css';
import { ParapetDashboard } from 'parapet/react';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { BrowserRouter, Link, Route, Routes } from 'react-router-dom';

// @ts-expect-error The types are real: a path is text.
export const misused = () => <ParapetDashboard basePath={1} />;

createRoot(document.getElementById('app')!).render(
  <StrictMode>
    <BrowserRouter>
      <div id="own" className="grid">
        <Link to="/">Intranet home</Link> <Link to="/security/account">My security account</Link>
      </div>
      <Routes>
        <Route path="/" element={<h1>Welcome to the intranet</h1>} />
        <Route path="/security/*" element={<ParapetDashboard basePath="/security" apiUrl="/parapet" />} />
      </Routes>
    </BrowserRouter>
  </StrictMode>,
);
