/** This package's version, as it is told to MCP and ACP peers. A test keeps it equal to the manifest's. */
export const VERSION = '0.1.0';
