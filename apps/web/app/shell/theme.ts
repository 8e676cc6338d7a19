/** The theme is a cookie, so that the server's page has it from the first paint. */
export const THEME_COOKIE = 'belay-theme';

const A_YEAR = 365 * 24 * 3600;

export function setTheme(theme: 'light' | 'dark' | 'system'): void {
  document.documentElement.dataset.theme = theme;
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing over plain HTTP
  document.cookie = `${THEME_COOKIE}=${theme}; path=/; max-age=${A_YEAR}; samesite=lax`;
}
