<tool id="chromlineage_enrichment" name="chromlineage enrichment" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>motif, region set and gene set enrichment of each group of loci</description>
    <macros>
        <import>macros.xml</import>
        <import>declared/enrichment.xml</import>
    </macros>
    <expand macro="requirements" image="chromlineage-enrichment"/>
    <expand macro="version_command"/>
    <command detect_errors="exit_code"><![CDATA[
@START@
#if $motif.source == 'scan'
    #set $reference = $motif.reference
    @ADD_BUILT_IN_GENOME@
#end if
@LINK_INPUTS@
@COMMAND@
    -o out &&
@ZIP_RESULTS@
    ]]></command>
    <inputs>
        <expand macro="--calls"/>
        <expand macro="--groups"/>
        <conditional name="motif">
            <param name="source" type="select" label="Test motifs">
                <option value="scan" selected="true">Search the loci for motifs</option>
                <option value="hits">Use saved hits</option>
                <option value="none">No motifs</option>
            </param>
            <when value="scan">
                <expand macro="--motifs" optional="false"/>
                <expand macro="reference"/>
            </when>
            <when value="hits">
                <expand macro="--hits" optional="false"/>
            </when>
            <when value="none"/>
        </conditional>
        <expand macro="--regions"/>
        <expand macro="--genes"/>
        <expand macro="--gene-sets"/>
        <section name="advanced" title="Advanced options" expanded="false">
            <expand macro="other_options"/>
        </section>
    </inputs>
    <outputs>
        <expand macro="archive"/>
        <collection name="exported_sequences" type="list:list" label="Their sequences on ${on_string}">
            <discover_datasets pattern="(?P&lt;identifier_0&gt;groups|backgrounds)/(?P&lt;identifier_1&gt;.+)\.fa" directory="out/export" recurse="true" match_relative_path="true" format="fasta"/>
            <filter>advanced['export'] and motif['source'] == 'scan'</filter>
        </collection>
        <collection name="exported" type="list:list" label="Groups and backgrounds on ${on_string}">
            <discover_datasets pattern="(?P&lt;identifier_0&gt;groups|backgrounds)/(?P&lt;identifier_1&gt;.+)\.bed" directory="out/export" recurse="true" match_relative_path="true" format="bed"/>
            <filter>advanced['export']</filter>
        </collection>
        <expand macro="gene_sets.tsv" name="gene_set_table">
            <filter>gene_sets</filter>
        </expand>
        <expand macro="nearest_genes.tsv">
            <filter>genes</filter>
        </expand>
        <expand macro="regions.tsv" name="region_table">
            <filter>regions</filter>
        </expand>
        <expand macro="motifs.tsv" name="motif_table">
            <filter>motif['source'] != 'none'</filter>
        </expand>
    </outputs>
    <tests>
        <!-- Each planted motif, ChIP set and gene set is found in its own programme. -->
        <test expect_num_outputs="7">
            <param name="calls" value="calls.tsv" ftype="tabular"/>
            <param name="groups" value="groups.tsv" ftype="tabular"/>
            <conditional name="motif">
                <param name="source" value="scan"/>
                <param name="motifs" value="motifs.jaspar" ftype="txt"/>
                <conditional name="reference">
                    <param name="source" value="history"/>
                    <param name="genome" value="genome.fa.gz" ftype="fasta.gz"/>
                </conditional>
            </conditional>
            <param name="regions" value="EBF_ChIP.narrowPeak" ftype="encodepeak"/>
            <param name="genes" value="genes.gtf" ftype="gtf"/>
            <param name="gene_sets" value="gene_sets.gmt" ftype="txt"/>
            <section name="advanced">
                <param name="export" value="true"/>
            </section>
            <output name="motif_table">
                <assert_contents>
                    <has_line_matching expression="erythroid\t\w+\tGATA-like\t0\.[7-9]\d*\t[\d.]+e-\d\d+\t.*"/>
                    <has_line_matching expression=".*\tdecoy_\d+\t\S+\t\S+e-\d\d+\t.*" negate="true"/>
                </assert_contents>
            </output>
            <output name="region_table">
                <assert_contents>
                    <has_line_matching expression="B_lineage\tEBF_ChIP.*\t[\d.]+e-\d\d+"/>
                </assert_contents>
            </output>
            <output name="nearest_genes">
                <assert_contents>
                    <has_line_matching expression=".*\tGene\d+\t-?\d+\tproximal" min="150"/>
                </assert_contents>
            </output>
            <output name="gene_set_table">
                <assert_contents>
                    <has_line_matching expression="myeloid\tmyeloid_genes\t.*e-\d+\tGene.*"/>
                </assert_contents>
            </output>
            <output_collection name="exported" type="list:list" count="2">
                <element name="backgrounds" count="7"/>
            </output_collection>
            <output_collection name="exported_sequences" type="list:list" count="2">
                <element name="groups" count="7">
                    <element name="erythroid" ftype="fasta">
                        <assert_contents>
                            <has_line_matching expression="&gt;chr.*" min="100" max="250"/>
                        </assert_contents>
                    </element>
                </element>
            </output_collection>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Asks what sets each group of loci apart: which transcription factor motifs it holds, which ChIP-seq peaks or other
regions it overlaps, and which kinds of genes lie near it. Motifs are compared with loci of like GC content and width,
so that a GC-rich group does not seem enriched for every GC-rich motif.

**What to give it**

The calls, groups of loci, and any of motifs with a genome, region sets and genes. The groups may also be the *gained
and lost loci* from *chromlineage branches*. All must be on the same genome build.

**How to read the result**

Each table lists a group's best hits first. ``ratio`` is the observed number of loci over the expected one. ``q`` is
the false discovery rate; take rows with ``q`` under 0.05.

In **Enriched motifs**, ``score`` runs from -1 to 1 and is above 0 when the motif is more common in the group than in
other open loci (George et al. 2021). Related factors have similar motifs, so a motif names a family, not one protein.

In **Nearest genes**, a locus is ``proximal`` within 500 bases of a TSS and ``distal`` beyond 3,000.

@ARCHIVE_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
