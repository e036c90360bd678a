// Two modules, an argLine that leaves no room for an agent, and a JaCoCo of the build's own with excludes.
import { kotlinFiles, shop, tryShop } from '../jvm-shop.mjs';

const ID = '<groupId>shop</groupId><version>1</version>';
const pom = (name, body) =>
  `<project><modelVersion>4.0.0</modelVersion><artifactId>${name}</artifactId>\n${body}\n</project>\n`;
const child = (name, body = '') => pom(name, `<parent>${ID}<artifactId>shop</artifactId></parent>${body}`);

const TOP = `${ID}<packaging>pom</packaging>
<modules><module>tax</module><module>till</module></modules>
<properties><maven.compiler.source>17</maven.compiler.source><maven.compiler.target>17</maven.compiler.target></properties>
<build><plugins>
  <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.4</version>
    <configuration><argLine>-Xmx256m</argLine></configuration></plugin>
  <plugin><groupId>org.jacoco</groupId><artifactId>jacoco-maven-plugin</artifactId><version>0.8.14</version>
    <configuration><excludes><exclude>**/Legacy*</exclude></excludes></configuration>
    <executions><execution><goals><goal>prepare-agent</goal></goals></execution></executions></plugin>
</plugins></build>`;

const TILL = `<dependencies>
  <dependency>${ID}<artifactId>tax</artifactId></dependency>
  <dependency><groupId>org.jetbrains.kotlin</groupId><artifactId>kotlin-stdlib</artifactId><version>2.2.21</version></dependency>
  <dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>5.13.4</version><scope>test</scope></dependency>
</dependencies>
<build><plugins><plugin>
  <groupId>org.jetbrains.kotlin</groupId><artifactId>kotlin-maven-plugin</artifactId><version>2.2.21</version>
  <executions>
    <execution><id>main</id><goals><goal>compile</goal></goals>
      <configuration><sourceDirs><dir>src/main/kotlin</dir></sourceDirs></configuration></execution>
    <execution><id>tests</id><goals><goal>test-compile</goal></goals>
      <configuration><sourceDirs><dir>src/test/kotlin</dir></sourceDirs></configuration></execution>
  </executions>
</plugin></plugins></build>`;

export default {
  ...shop,
  programs: ['mvn'],
  files: {
    ...shop.files,
    ...kotlinFiles,
    '.gitignore': 'target\n',
    'pom.xml': pom('shop', TOP),
    'tax/pom.xml': child('tax'),
    'till/pom.xml': child('till', TILL),
  },
  more: tryShop,
};
