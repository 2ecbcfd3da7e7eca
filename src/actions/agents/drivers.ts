import type { Agent } from '../../model/agents';
import type { AgentDriver } from './agent-driver';
import { claudeDriver } from './claude';
import { codexDriver } from './codex';

const DRIVERS: Record<Agent['id'], AgentDriver> = { claude: claudeDriver, codex: codexDriver };

export const driverFor = (agent: Agent): AgentDriver => DRIVERS[agent.id];
